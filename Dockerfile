FROM python:3.12-slim

ENV PYTHONUNBUFFERED=1 CATALOG_REVIEW_DATA=/data OMP_NUM_THREADS=1

COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --requirement /tmp/requirements.txt

COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source \
    && useradd --uid 10001 --create-home catalog \
    && install -d -o catalog -m 700 /data

USER catalog
WORKDIR /data
EXPOSE 8000
CMD ["catalog-review", "serve", "--host", "0.0.0.0", "--port", "8000", "--no-browser"]
