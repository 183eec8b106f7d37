FROM python:3.11-slim
RUN apt-get update && apt-get install -y --no-install-recommends bubblewrap \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home stumper && install -d -o stumper -m 700 /data
COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt '/source[retrieval]'
USER stumper
WORKDIR /home/stumper
ENV STUMPER_DATA_DIR=/data
