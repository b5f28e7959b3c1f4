# From the top of the checkout: docker build --file deploy/Dockerfile --tag fliplog:2.0.0 .
# For the host's image, use instead: --target host --tag fliplog-host:2.0.0

FROM python:3.11-slim AS build
WORKDIR /source
COPY README.md constraints.txt pyproject.toml ./
COPY migrations migrations
COPY services services
COPY shared shared
ENV PIP_CONSTRAINT=/source/constraints.txt PIP_BUILD_CONSTRAINT=/source/constraints.txt
RUN python -m venv /opt/fliplog && /opt/fliplog/bin/pip install --no-cache-dir .

FROM python:3.11-slim AS base
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/lib/fliplog fliplog
COPY --from=build /opt/fliplog /opt/fliplog
ENV PATH=/opt/fliplog/bin:$PATH FLIPLOG_HOME=/var/lib/fliplog
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/fliplog
# The database and the secret must outlive the container.
VOLUME /var/lib/fliplog
EXPOSE 8000
ENTRYPOINT ["fliplog"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]

FROM base AS host
USER root
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap default-jdk-headless g++ gcc \
    && rm -rf /var/lib/apt/lists/*
USER 10001:10001

FROM base
