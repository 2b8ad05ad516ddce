"""A version says which of its new wordings mean the same, and a study counts its pauses and closings."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("versions", sa.Column("same_meaning", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("studies", sa.Column("stops", sa.Integer(), nullable=False, server_default="0"))
