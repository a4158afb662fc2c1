from django.db import models


class StoredFile(models.Model):
    """Bytes, kept once however often they are uploaded."""

    sha256 = models.CharField(max_length=64, unique=True)
    size = models.BigIntegerField()


class Chunk(models.Model):
    file = models.ForeignKey(StoredFile, models.CASCADE, related_name="chunks", db_index=False)
    number = models.PositiveIntegerField()
    compressed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "number"], name="one_chunk")]
