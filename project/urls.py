from django.urls import path, re_path
from django.views.generic import RedirectView

from apps.graphql_api.views import graphql
from apps.rest_api.api import api
from project.health import healthz

urlpatterns = [
    path("", RedirectView.as_view(url="/graphql")),
    re_path(r"^graphql/?$", graphql),
    path("api/v1/", api.urls),
    path("healthz", healthz),
]
