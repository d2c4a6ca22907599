# What the OpenAPI document says that the protos do not.
openapiOptions:
  file:
    - file: chronicle/v1/ingest.proto
      option:
        info:
          title: Chronicle
          description: A searchable history of work with coding agents.
          version: v1
        securityDefinitions:
          security:
            bearer:
              type: TYPE_API_KEY
              in: IN_HEADER
              name: Authorization
              description: The word Bearer, a space and a token.
        security:
          - securityRequirement:
              bearer: {}
