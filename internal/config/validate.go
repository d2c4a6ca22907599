package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"

	"github.com/chronicle/chronicle/internal/exclusion"
	"github.com/chronicle/chronicle/internal/redact"
)

const (
	longestText    = 100_000
	shortestSecret = 32
)

// Validate reports every setting that is wrong, each by its key.
func (c Config) Validate() error {
	var faults []error
	check := func(ok bool, key, rule string, args ...any) {
		if !ok {
			faults = append(faults, fmt.Errorf("setting %s %s", key, fmt.Sprintf(rule, args...)))
		}
	}
	checkURLs := func(key string, values []string, schemes ...string) {
		for _, value := range values {
			address, err := url.Parse(value)
			check(value == "" || err == nil && address.Host != "" && slices.Contains(schemes, address.Scheme), key, "must be a URL such as %s://host", schemes[0])
		}
	}
	checkAddresses := func(key string, values ...string) {
		for _, value := range values {
			_, _, err := net.SplitHostPort(value)
			check(value == "" || err == nil, key, "must be host:port, not %q", value)
		}
	}

	checkURLs("server", []string{c.Server}, "https", "http")
	checkURLs("github.url", []string{c.GitHub.URL}, "https", "http")
	checkURLs("elasticsearch.url", c.Elasticsearch.URL, "https", "http")
	checkURLs("redis.url", c.Redis.URL, "redis", "rediss")
	checkURLs("gateway.cors_origins", slices.DeleteFunc(slices.Clone(c.Gateway.CorsOrigins), func(o string) bool { return o == "*" }), "https", "http", "vscode-webview")
	checkAddresses("listen.http", c.Listen.HTTP)
	checkAddresses("listen.grpc", c.Listen.GRPC)
	checkAddresses("listen.metrics", c.Listen.Metrics)
	checkAddresses("peers.ingest", c.Peers.Ingest...)
	checkAddresses("peers.search", c.Peers.Search...)
	checkAddresses("peers.insights", c.Peers.Insights...)
	for _, glob := range slices.Concat(c.Exclude, c.ExcludeFolders, c.Policy.Exclude, c.Policy.ExcludeFolders) {
		check(exclusion.Valid(glob), "exclude", "has a malformed glob: %q", glob)
	}

	check(c.Keep.Prompt > 0 && c.Keep.Prompt <= longestText, "keep.prompt", "must be from 1 to %d", longestText)
	check(c.Keep.Response > 0 && c.Keep.Response <= longestText, "keep.response", "must be from 1 to %d", longestText)
	_, err := redact.New(c.Redaction.Rules)
	check(err == nil, "redaction.rules", "is wrong: %v", err)

	check(c.Auth.Secret == "" || len(c.Auth.Secret) >= shortestSecret, "auth.secret", "must be at least %d characters; try `openssl rand -hex 32`", shortestSecret)
	check(c.Auth.IngestSecret == "" || len(c.Auth.IngestSecret) >= shortestSecret, "auth.ingest_secret", "must be at least %d characters", shortestSecret)
	check((c.TLS.CertFile == "") == (c.TLS.KeyFile == ""), "tls.cert_file", "and tls.key_file go together")
	check(!c.TLS.Mutual || c.TLS.CertFile != "" && c.TLS.CAFile != "", "tls.mutual", "needs tls.cert_file and tls.ca_file")
	check((c.Gateway.CertFile == "") == (c.Gateway.KeyFile == ""), "gateway.cert_file", "and gateway.key_file go together")
	check(c.Gateway.RateLimit >= 0 && c.Gateway.RateBurst > 0, "gateway.rate_limit", "must not be negative, and gateway.rate_burst must be positive")
	check(c.Elasticsearch.APIKey == "" || c.Elasticsearch.Username == "", "elasticsearch.api_key", "and elasticsearch.username exclude each other")
	check(c.GitHub.Timeout > 0, "github.timeout", "must be positive")
	check(c.Timeouts.Request > 0 && c.Timeouts.Drain > 0, "timeouts.request", "and timeouts.drain must be positive")
	check(new(slog.Level).UnmarshalText([]byte(c.LogLevel)) == nil, "log_level", "must be debug, info, warn or error")
	return errors.Join(faults...)
}
