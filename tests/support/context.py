from datetime import timedelta
from xml.etree import ElementTree

from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from tests.support.cast import embed_all

TASK = "Tell the customer how long refunds take"


def context(actor, task=TASK, **options):
    embed_all()
    return build_context(actor, ContextRequest(task=task, **options))


def contents(actor, task=TASK, **options):
    return [memory.content for memory in context(actor, task, **options).memories]


def elements(actor, task=TASK, **options):
    """The block's entries, wherever they stand in it."""
    return list(ElementTree.fromstring(context(actor, task, **options).text).iter("memory"))


def turns(*texts):
    return [{"role": "assistant" if number % 2 else "user", "content": text} for number, text in enumerate(texts)]


def days_ago(days):
    return timezone.now() - timedelta(days=days)
