from django.urls import URLPattern

app_name = "headings"
urlpatterns: list[URLPattern] = []
