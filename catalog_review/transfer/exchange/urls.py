from django.urls import path

from catalog_review.transfer.exchange.views import (
    conflicts,
    downloads,
    imports,
    publicity,
    sources,
    uploads,
)

app_name = "exchange"
urlpatterns = [
    path("", sources.index, name="index"),
    path("policy/", sources.policy, name="policy"),
    path("sources/<int:source_id>/", sources.source, name="source"),
    path("sources/<int:source_id>/atom/", sources.atom_update, name="atom"),
    path("sources/<int:source_id>/columns/", uploads.remap, name="remap"),
    path("sources/<int:source_id>/withdraw/", sources.withdraw, name="withdraw"),
    path("upload/", uploads.upload, name="upload"),
    path("sample/", uploads.sample, name="sample"),
    path("uploads/<int:upload_id>/", uploads.progress, name="progress"),
    path("imports/<int:import_id>/columns/", uploads.columns, name="columns"),
    path("imports/<int:import_id>/", imports.changes, name="import"),
    path("imports/<int:import_id>/question/", imports.question, name="question"),
    path("imports/<int:import_id>/undo/", imports.undo, name="undo"),
    path("fonds/<int:fonds_id>/public/", publicity.of_fonds, name="fonds_publicity"),
    path("sources/<int:source_id>/public/", publicity.of_source, name="source_publicity"),
    path("uploads/<int:upload_id>/public/", publicity.of_upload, name="upload_publicity"),
    path("conflicts/", conflicts.index, name="conflicts"),
    path("conflicts/<int:conflict_id>/", conflicts.resolve, name="resolve"),
    path("sources/<int:source_id>/download/", downloads.source, name="download"),
    path("sources/<int:source_id>/atom.csv", downloads.atom_update, name="atom_csv"),
    path("catalogue.zip", downloads.everything, name="download_all"),
    path("changes/", downloads.changes, name="changes"),
    path("flags/", downloads.flags, name="flags"),
]
