from django.contrib.auth.views import LogoutView
from django.urls import path

from catalog_review.core.accounts import views
from catalog_review.core.accounts.access import requires
from catalog_review.core.accounts.models import Role

signed_in = requires(Role.VOLUNTEER)

app_name = "accounts"
urlpatterns = [
    path("login/", views.sign_in, name="login"),
    path("logout/", signed_in(LogoutView.as_view()), name="logout"),
    path("password/", signed_in(views.ChangePassword.as_view()), name="password"),
    path("link/<str:secret>/", views.follow_link, name="link"),
    path("team/", views.team_page, name="team"),
    path("team/<int:user_id>/access/", views.change_access, name="access"),
    path("team/<int:user_id>/reset/", views.reset_password, name="reset"),
    path("invitations/<int:link_id>/withdraw/", views.withdraw_invitation, name="withdraw"),
]
