from typing import Any

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models.functions import Now
from django.utils import timezone

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.end_users import end_user_field
from apps.core.ids import new_id
from apps.core.projects import project_field
from apps.core.scope import Scope, Scoped

DEFAULT_TIME_ZONE = "UTC"


class Team(models.Model):
    name = models.CharField(max_length=limits.NAME_CHARACTERS, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "user"], name="one_membership_per_team"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="membership_role_is_known"),
        ]

    def __str__(self) -> str:
        return f"{self.user} in {self.team}"


class Agent(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="agents")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    allowed_tags = ArrayField(models.TextField(), null=True, blank=True, help_text="Unset means every tag.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "name"], name="one_agent_per_name")]

    def __str__(self) -> str:
        return self.name


class Token(models.Model):
    team = models.ForeignKey(Team, models.CASCADE, related_name="tokens")
    prefix = models.CharField(max_length=12, unique=True, help_text="The public part, which names the token.")
    digest = models.CharField(max_length=64, editable=False)
    name = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    role = models.CharField(max_length=10, choices=Role)
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, blank=True, related_name="tokens")
    allowed_tags = ArrayField(models.TextField(), null=True, blank=True, help_text="Unset means every tag.")
    end_user = end_user_field("The one end user that it acts for, if it is bound to one.")
    reviewed_only = models.BooleanField(default=False, db_default=False)
    created_by = models.TextField(blank=True, help_text="The actor that made it.")
    maker = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        help_text="The person who made it, by hand or with a token of theirs.",
    )
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    revoked_at = models.DateTimeField(null=True, blank=True)
    last_used_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(role__in=Role.values), name="token_role_is_known")]

    def __str__(self) -> str:
        return self.name or self.prefix

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Invitation(models.Model):
    """A link that works once: to join a team or, where it has a `user`, to choose a new password."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    username = models.CharField(max_length=limits.NAME_CHARACTERS, help_text="Whom it is meant for.")
    role = models.CharField(max_length=10, choices=Role)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True, related_name="+")
    issuer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Invitation for {self.username}"


class SecretPolicy(models.TextChoices):
    FLAG = "flag"
    REDACT = "redact"
    REFUSE = "refuse"


class Policy(models.Model):
    """A team's settings for secrets, models, dates and recalls. A team without a row has the defaults."""

    team = models.OneToOneField(Team, models.CASCADE, primary_key=True, related_name="+")
    secrets = models.CharField(max_length=10, choices=SecretPolicy, default=SecretPolicy.FLAG)
    judges = models.BooleanField(default=False, help_text="A model compares each new proposal with its nearest.")
    summarises = models.BooleanField(default=False, help_text="A model keeps summaries of long threads.")
    daily_token_cap = models.PositiveBigIntegerField(null=True, blank=True, help_text="Unset means no cap.")
    profile_fields = models.JSONField(
        default=list, db_default=[], blank=True, help_text="The names and descriptions of those that a model keeps."
    )
    learning_instructions = models.TextField(blank=True, default="", db_default="", help_text="What is worth learning.")
    time_zone = models.TextField(default=DEFAULT_TIME_ZONE, db_default=DEFAULT_TIME_ZONE)
    recall_days = models.PositiveIntegerField(default=0, db_default=0, help_text="How long recalls are kept.")

    class Meta:
        verbose_name_plural = "policies"

    def __str__(self) -> str:
        return f"Policy of {self.team}"

    @classmethod
    def of(cls, team_id: int) -> "Policy":
        return cls.objects.filter(team_id=team_id).first() or cls(team_id=team_id)


class Writer(models.Model):
    """Who asked for work that a worker finishes, so that it is done in their name and within their tags."""

    writer_name = models.TextField()
    writer_token = models.CharField(max_length=12, blank=True)
    writer_agent = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    writer_tags = ArrayField(models.TextField(), null=True, blank=True)
    writer_reviewed_only = models.BooleanField(default=False, db_default=False)
    writer_project = project_field("The project that they worked in.")
    asked_at = models.DateTimeField(default=timezone.now, db_default=Now())

    class Meta:
        abstract = True

    @staticmethod
    def writer_fields(actor: Actor) -> dict[str, Any]:
        return {
            "writer_name": actor.name,
            "writer_token": actor.token,
            "writer_agent": actor.agent,
            "writer_tags": actor.tag_limit,
            "writer_reviewed_only": actor.scope.is_reviewed_only,
            "writer_project": actor.project,
        }

    @staticmethod
    def reviewed_or_by(name: str) -> models.Q:
        return models.Q(writer_name=name)  # Nobody reviews work, so such a reader sees only its own.

    def writer_for(self, row: Scoped) -> Actor:
        """Never more than an agent: nobody is there to review what a worker writes."""
        scope = Scope(row.team_id).for_end_user(row.end_user)
        actor = Actor(scope, Role.AGENT, self.writer_name, self.writer_agent, self.writer_token, self.asked_at)
        return (
            actor.limited_to(self.writer_tags).reviewed_only(self.writer_reviewed_only).working_in(self.writer_project)
        )


class AuditEntry(models.Model):
    """Who changed what. It holds ids and settings, never a memory's text."""

    id = models.UUIDField(primary_key=True, default=new_id)
    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    actor = models.TextField()
    token = models.CharField(max_length=12, blank=True)
    end_user = end_user_field("Whom the actor acted for. The entry is erased with them.")
    action = models.CharField(max_length=50)
    subjects = ArrayField(models.TextField())
    details = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "audit entries"
        indexes = [
            models.Index(fields=["team", "created_at"], name="audit_by_time"),
            models.Index(fields=["team", "end_user"], condition=~models.Q(end_user=""), name="audit_by_end_user"),
        ]

    def __str__(self) -> str:
        return f"{self.actor}: {self.action}"


class IdempotentRequest(models.Model):
    """A write that was made under an idempotency key. Both digests are hashes, so it holds no text."""

    id = models.UUIDField(primary_key=True, help_text="A digest of the team, the writer and the key.")
    team = models.ForeignKey(Team, models.CASCADE, related_name="+")
    end_user = end_user_field()
    digest = models.UUIDField(help_text="A digest of the request.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Request {self.pk}"


class Identity(models.Model):
    """Who an account is at the identity provider. A name or an address can pass to someone else; these two cannot."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="identity")
    issuer = models.TextField()
    subject = models.TextField()

    class Meta:
        verbose_name_plural = "identities"
        constraints = [models.UniqueConstraint(fields=["issuer", "subject"], name="one_account_per_subject")]

    def __str__(self) -> str:
        return f"{self.subject} at {self.issuer}"


class GroupKind(models.TextChoices):
    """Some providers send no groups, so everyone at a domain, or one address, can stand for one."""

    GROUP = "group"
    DOMAIN = "domain"
    EMAIL = "email"


class GroupGrant(models.Model):
    """The role in a team that one of the identity provider's groups gives."""

    team = models.ForeignKey(Team, models.CASCADE, related_name="+", db_index=False)
    kind = models.CharField(max_length=10, choices=GroupKind, default=GroupKind.GROUP, db_default=GroupKind.GROUP)
    group = models.CharField(max_length=limits.SOURCE_CHARACTERS)
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["team", "kind", "group"], name="one_grant_per_group"),
            models.CheckConstraint(condition=models.Q(role__in=Role.values), name="granted_role_is_known"),
        ]

    def __str__(self) -> str:
        return f"{self.group} is {self.role} in {self.team}"


class Connection(models.Model):
    """A person's consent that an OAuth client acts for them. Its token has no secret, and holds its role and scope."""

    token = models.OneToOneField(Token, models.CASCADE, primary_key=True, related_name="connection")
    client_id = models.TextField()
    redirect_host = models.TextField(help_text="Where the consent was sent. A client's name is only its own claim.")
    family = models.UUIDField(unique=True, editable=False, help_text="What all its refresh tokens have in common.")
    code_digest = models.CharField(max_length=64, unique=True, editable=False, help_text="To notice a reused code.")
    password_digest = models.CharField(max_length=64, editable=False, help_text="To notice a change of password.")
    ended_because = models.TextField(blank=True, help_text="Blank while it is open.")

    def __str__(self) -> str:
        return f"{self.token.created_by} via {self.token.name}"
