from django.http import HttpRequest


def client_address(request: HttpRequest) -> str:
    """The last forwarded address is the one that our own proxy added. Any before it are the client's claims."""
    return request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip() or request.META["REMOTE_ADDR"]
