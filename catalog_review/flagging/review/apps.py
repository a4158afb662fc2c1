from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "catalog_review.flagging.review"

    def ready(self) -> None:
        from catalog_review.core.accounts.team import HANDOVERS
        from catalog_review.flagging.review.teamwork import hand_over

        HANDOVERS.append(hand_over)
