import json
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from apps.browser import addresses, marking, questions
from apps.browser.paging import Slice
from apps.browser.projects import project_filter_in
from apps.core.paging import Page
from apps.memories.stats.census import projects_in_use

register = template.Library()
register.filter("from_json", json.loads)


@register.simple_tag(takes_context=True)
def link(context: Any, route: str, *path: object, **query: Any) -> str:
    return addresses.link(route, *path, **query, team=context["request"].team.pk)


@register.simple_tag(takes_context=True)
def team_field(context: Any) -> SafeString:
    """For a form that is sent by GET, which drops its address's query."""
    return format_html('<input type="hidden" name="team" value="{}">', context["request"].team.pk)


@register.simple_tag
def seen_field(*state: object) -> SafeString:
    return hidden_fields([("seen", questions.etag_for(*state))])


@register.simple_tag
def hidden_fields(fields: Iterable[tuple[str, str]]) -> SafeString:
    return format_html_join("", '<input type="hidden" name="{}" value="{}">', fields)


@register.simple_tag(takes_context=True)
def query_fields(context: Any, *left_out: str) -> SafeString:
    """The page's query as hidden fields, for a form that builds on it."""
    query = context["request"].GET
    return hidden_fields((name, value) for name in query if name not in left_out for value in query.getlist(name))


@register.inclusion_tag("browser/parts/pager.html", takes_context=True)
def pager(context: Any, page: Page[Any] | Slice[Any], name: str = "after") -> dict[str, Any]:
    """`name` is the cursor's parameter, for a page with more than one list."""
    query = context["request"].GET.copy()
    is_later = bool(query.pop(name, None))
    first = f"?{query.urlencode()}" if is_later else ""
    query[name] = page.end_cursor
    return {"name": name, "first": first, "next": f"?{query.urlencode()}" if page.has_next_page else ""}


@register.inclusion_tag("browser/parts/project_filter.html", takes_context=True)
def project_filter(context: Any) -> dict[str, Any]:
    """Nothing, in a team that has no projects."""
    request = context["request"]
    chosen = project_filter_in(request.GET)
    return {"chosen": chosen, "projects": sorted({*projects_in_use(request.actor), *filter(None, [chosen])})}


@register.inclusion_tag("browser/parts/project_field.html", takes_context=True)
def project_field(context: Any, name: str = "", blank_means: str = "Team-wide") -> dict[str, Any]:
    return {"name": name.strip(), "blank_means": blank_means, "projects": projects_in_use(context["request"].actor)}


@register.filter
def excerpt(text: str, query: str = "") -> SafeString:
    return _as_html(marking.excerpt(text, query))


@register.filter
def changes_from(after: str, before: str) -> SafeString:
    return _as_html(marking.changes(before, after))


@register.filter
def departures_from(text: str, other: str) -> SafeString:
    return _as_html(marking.departures(other, text))


@register.filter
def when(moment: datetime | None) -> str:
    if moment is None:
        return ""
    age, local = timezone.now() - moment, timezone.localtime(moment)
    if not timedelta() <= age < timedelta(days=1):
        words = f"{local.day} {local:%b} {local.year}"
    else:
        hours, minutes = divmod(age.seconds // 60, 60)
        words = f"{hours} h ago" if hours else f"{minutes} min ago" if minutes else "just now"
    exact = f"{local:%Y-%m-%d %H:%M %Z}"
    return format_html('<time datetime="{}" title="{}">{}</time>', moment.isoformat(), exact, words)


@register.filter
def as_json(value: Any, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent)


@register.filter
def as_text(value: Any) -> str:
    return value if isinstance(value, str) else as_json(value)


@register.filter
def number(value: int) -> str:
    return f"{value:,}"


@register.filter
def percent(fraction: float) -> str:
    return f"{min(fraction, 0.99) if fraction < 1 else fraction:.0%}"  # Only the whole is 100%.


@register.filter
def times(first: float, second: float) -> float:
    return first * second


@register.filter
def words(name: str) -> str:
    return name.replace("_", " ")


def _as_html(pieces: list[marking.Piece]) -> SafeString:
    return mark_safe("".join(f"<{tag}>{escape(text)}</{tag}>" if tag else escape(text) for text, tag in pieces))
