"""The web app: the HTTP API under /api/v1, and the page. `application.build_app` puts it together."""
