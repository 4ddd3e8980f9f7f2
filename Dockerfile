# One image for `daykeeper serve` and `daykeeper worker`. It keeps no state: name a database in DAYKEEPER_DATABASE_URL.
FROM python:3.12-slim AS build
# Any of embeddings, ocr, voice and scripts, with commas between.
ARG EXTRAS=embeddings,ocr,voice,scripts
COPY . /source
RUN python -m venv /opt/daykeeper \
    && /opt/daykeeper/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[${EXTRAS}]"

FROM python:3.12-slim
COPY --from=build /opt/daykeeper /opt/daykeeper
RUN useradd --uid 1000 --create-home daykeeper
USER 1000
WORKDIR /home/daykeeper
ENV PATH=/opt/daykeeper/bin:$PATH PYTHONUNBUFFERED=1
EXPOSE 8330
ENTRYPOINT ["daykeeper"]
CMD ["serve", "--host", "0.0.0.0"]
