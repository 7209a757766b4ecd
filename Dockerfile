FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY cogs cogs
RUN python -m venv /opt/babble && /opt/babble/bin/pip install --no-cache-dir ".[encrypted]"

FROM python:3.13-slim
RUN useradd --uid 10001 --home-dir /data --no-create-home babble \
    && install -d -o babble -g babble -m 700 /data
COPY --from=build /opt/babble /opt/babble
COPY deploy/run-with-back-off.sh /opt/babble/
ENV PATH=/opt/babble/bin:$PATH BABBLE_DB=/data/babble.db
USER babble
WORKDIR /data
VOLUME /data
# The start period leaves time to upgrade a large database.
HEALTHCHECK --interval=1m --timeout=20s --start-period=10m CMD ["babble", "status", "--brief"]
CMD ["sh", "/opt/babble/run-with-back-off.sh"]
