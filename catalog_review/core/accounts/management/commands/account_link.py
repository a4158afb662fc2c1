from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from catalog_review.core.accounts import team
from catalog_review.core.accounts.models import User


class Command(BaseCommand):
    help = "Print a one-time link that creates the first account or resets a password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", nargs="?", help="whose password to reset")
        parser.add_argument("--port", type=int, default=8000, help="the local server's port")

    def handle(self, *args: Any, username: str | None, port: int, **options: Any) -> None:
        members = User.objects.filter(is_active=True)
        if not User.objects.exists():
            path = team.first_account_link()
        elif member := members.filter(username=(username or "").casefold()).first():
            path = team.password_reset_link(member)
        else:
            names = ", ".join(members.values_list("username", flat=True))
            raise CommandError(f"Name the account whose password to reset. There are: {names}.")
        self.stdout.write((settings.PUBLIC_URL or f"http://127.0.0.1:{port}") + path)
