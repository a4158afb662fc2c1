from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone


class Role(models.IntegerChoices):
    """Each role may do all that the roles before it may."""

    VOLUNTEER = 1
    ARCHIVIST = 2
    MANAGER = 3


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=(username or "").casefold())


class User(AbstractBaseUser):
    """Accounts are closed, never deleted, because revisions and decisions name their authors."""

    username = models.CharField(max_length=150, unique=True)
    name = models.CharField("full name", max_length=150, blank=True)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VOLUNTEER)
    is_active = models.BooleanField(default=True)
    # Sessions and tokens depend on it, so reopening an account does not bring them back.
    times_closed = models.PositiveIntegerField(default=0)
    joined_at = models.DateTimeField(default=timezone.now)

    objects = UserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name or self.username

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + "+" * self.times_closed

    @property
    def credentials(self) -> str:
        """What a token must have been made with."""
        return self.password + "+" * self.times_closed

    @property
    def is_archivist(self) -> bool:
        return self.role >= Role.ARCHIVIST

    @property
    def is_manager(self) -> bool:
        return self.role >= Role.MANAGER


class AccountLink(models.Model):
    """A one-time link. Only a digest of its secret is kept."""

    class Purpose(models.TextChoices):
        FIRST_ACCOUNT = "first"
        INVITATION = "invitation"
        PASSWORD_RESET = "reset"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=10, choices=Purpose)
    name = models.CharField(max_length=150, blank=True)
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.VOLUNTEER)
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField()
