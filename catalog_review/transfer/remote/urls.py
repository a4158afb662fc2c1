from django.urls import path

from catalog_review.transfer.remote.views import archivesspace, fetching, harvesting

app_name = "remote"
urlpatterns = [
    path("", harvesting.index, name="index"),
    path("harvests/new/", harvesting.edit, name="add"),
    path("harvests/<int:repository_id>/", harvesting.edit, name="edit"),
    path("harvests/<int:repository_id>/start/", harvesting.start, name="harvest"),
    path("harvests/<int:repository_id>/remove/", harvesting.remove, name="remove"),
    path("archivesspace/", archivesspace.index, name="archivesspace"),
    path("archivesspace/address/", archivesspace.address, name="address"),
    path("archivesspace/connect/", fetching.connect, name="connect"),
    path("archivesspace/repositories/", fetching.choose, name="choose"),
    path("archivesspace/repositories/<int:connection_id>/", fetching.fetch, name="fetch"),
    path("archivesspace/fonds/<int:fonds_id>/", archivesspace.preview, name="preview"),
    path("archivesspace/<int:transfer_id>/", archivesspace.transfer, name="transfer"),
    path("archivesspace/<int:transfer_id>/send/", archivesspace.send, name="send"),
    path("archivesspace/entries/<int:entry_id>/done/", archivesspace.done, name="done"),
]
