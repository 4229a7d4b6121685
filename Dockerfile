FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/pbp \
    && /opt/pbp/bin/pip install --no-cache-dir -c .ci/constraints.txt '.[discord,matrix]'

FROM python:3.11-slim
RUN useradd --uid 10001 --home-dir /var/lib/pbp --no-create-home pbp \
    && install -d -o pbp -g pbp -m 0700 /var/lib/pbp
COPY --from=build /opt/pbp /opt/pbp
ENV PATH=/opt/pbp/bin:$PATH XDG_DATA_HOME=/var/lib PBP_HTTP_HOST=0.0.0.0
USER 10001
WORKDIR /var/lib/pbp
VOLUME /var/lib/pbp
EXPOSE 8000
ENTRYPOINT ["pbp"]
CMD ["run"]
