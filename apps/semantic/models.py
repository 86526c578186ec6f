from django.db import models

from apps.teams.models import Agent


class Tree(models.Model):
    """An agent's semantic keys, as one JSON object."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="semantic_tree")
    root = models.JSONField(default=dict, blank=True)
    revision = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        return f"Semantic keys of {self.agent}"


class Change(models.Model):
    """One write or deletion. Replaying a tree's changes in order gives the tree."""

    tree = models.ForeignKey(Tree, models.CASCADE, related_name="changes", db_index=False)
    revision = models.PositiveIntegerField()
    key = models.TextField(blank=True, help_text="Blank for the whole tree.")
    value = models.JSONField(null=True, blank=True)
    is_deletion = models.BooleanField(default=False)
    author = models.TextField()
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tree", "revision"], name="one_change_per_revision")]

    def __str__(self) -> str:
        return f"Revision {self.revision} of {self.tree}"
