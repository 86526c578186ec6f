FROM python:3.11-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/teamlore && /opt/teamlore/bin/pip install --no-cache-dir .

FROM python:3.11-slim
RUN useradd --uid 1000 --create-home teamlore && install --directory --owner teamlore /data
COPY --from=build /opt/teamlore /opt/teamlore
ENV PATH=/opt/teamlore/bin:$PATH TEAMLORE_HOME=/data/home HF_HOME=/data/models PYTHONUNBUFFERED=1
USER teamlore
VOLUME /data
EXPOSE 8000
CMD ["teamlore", "serve", "--host", "0.0.0.0"]
