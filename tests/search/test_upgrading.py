from apps.core.database import execute
from apps.core.ids import new_id
from apps.index.keywords import term_id
from apps.index.models import EmbeddingJob, KeywordJob
from apps.memories.tasks import finish_upgrade
from tests.support.cast import embed_all, found, remember


def test_a_queued_text_gets_todays_terms_and_no_new_embedding(agent):
    memory = remember(agent, "The roofer asked for 14,200 euros")
    embed_all()
    execute("UPDATE index_termlist SET terms = %s, counts = '{1}'", [[term_id(agent.team_id, "roofer")]])
    KeywordJob.objects.bulk_create([KeywordJob(memory.pk), KeywordJob(memory_id=new_id())])
    assert found(agent, "roofer", mode="keyword") == [memory.content]
    assert found(agent, "14200", mode="keyword") == []

    finish_upgrade()

    assert found(agent, "14200", mode="keyword") == [memory.content]
    assert not KeywordJob.objects.exists()
    assert not EmbeddingJob.objects.exists()
