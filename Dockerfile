FROM python:3.12-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/venv && /opt/venv/bin/pip install --no-cache-dir --constraint constraints.txt ".[s3]"

FROM python:3.12-slim
RUN useradd --uid 10001 --no-create-home eventstore
COPY --from=build /opt/venv /opt/venv
ENV PATH=/opt/venv/bin:$PATH PYTHONUNBUFFERED=1
USER 10001
ENTRYPOINT ["eventstore"]
CMD ["--help"]
