# The gRPC services that callers outside the cluster may use, by the role that serves them.
ingest:
  - chronicle.v1.IngestService
  - opentelemetry.proto.collector.trace.v1.TraceService
insights:
  - chronicle.v1.AskService
  - chronicle.v1.InsightsService
search:
  - chronicle.v1.AccountService
  - chronicle.v1.RetrievalService
  - chronicle.v1.SearchService
  - chronicle.v1.SharingService
