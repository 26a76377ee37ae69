# This image has not been built. See docs/operations.md.
FROM node:26-slim AS build
WORKDIR /source
COPY . .
RUN npm run build && mkdir /packed && npm pack --ignore-scripts --pack-destination /packed

FROM node:26-slim
RUN --mount=from=build,source=/packed,target=/packed \
  npm install --global --ignore-scripts /packed/trading-floor-*.tgz \
  && npm cache clean --force \
  && install -d -o node -g node -m 700 /data
USER node
ENV FLOOR_HOME=/data
WORKDIR /data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["trading-floor"]
CMD ["start", "--host", "0.0.0.0"]
