from datetime import timedelta

from django import template

register = template.Library()


@register.filter
def roughly(duration: timedelta) -> str:
    minutes = round(duration.total_seconds() / 60)
    if minutes < 2:
        return "about a minute" if minutes else "under a minute"
    return f"about {minutes} minutes" if minutes < 120 else f"about {round(minutes / 60)} hours"
