package config

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"

	"github.com/chronicle/chronicle/internal/session/exclusion"
)

const longestText = 100_000

// faults collects what is wrong with the settings.
type faults []error

func (v *faults) check(ok bool, key, rule string, args ...any) {
	if !ok {
		*v = append(*v, fmt.Errorf("setting %s %s", key, fmt.Sprintf(rule, args...)))
	}
}

func (v *faults) checkURLs(key string, values []string, schemes ...string) {
	for _, value := range values {
		address, err := url.Parse(value)
		v.check(value == "" || err == nil && address.Host != "" && slices.Contains(schemes, address.Scheme), key, "must be a URL such as %s://host", schemes[0])
	}
}

func (v *faults) checkAddresses(key string, values ...string) {
	for _, value := range values {
		_, _, err := net.SplitHostPort(value)
		v.check(value == "" || err == nil, key, "must be host:port, not %q", value)
	}
}

// Validate reports every setting that is wrong, each by its key.
func (c Config) Validate() error {
	v := &faults{}
	v.checkURLs("server", []string{c.Server}, "https", "http")
	v.checkURLs("github.url", []string{c.GitHub.URL}, "https", "http")
	v.checkURLs("elasticsearch.url", c.Elasticsearch.URL, "https", "http")
	v.checkURLs("redis.url", c.Redis.URL, "redis", "rediss")
	v.checkURLs("gateway.cors_origins", slices.DeleteFunc(slices.Clone(c.Gateway.CorsOrigins), func(o string) bool { return o == "*" }), "https", "http", "vscode-webview")
	v.checkAddresses("listen.http", c.Listen.HTTP)
	v.checkAddresses("listen.grpc", c.Listen.GRPC)
	v.checkAddresses("listen.metrics", c.Listen.Metrics)
	v.checkAddresses("peers.ingest", c.Peers.Ingest...)
	v.checkAddresses("peers.search", c.Peers.Search...)
	v.checkAddresses("peers.insights", c.Peers.Insights...)
	for _, glob := range slices.Concat(c.Exclude, c.ExcludeFolders, c.Policy.Exclude, c.Policy.ExcludeFolders) {
		v.check(exclusion.Valid(glob), "exclude", "has a malformed glob: %q", glob)
	}

	v.check(c.Keep.Prompt > 0 && c.Keep.Prompt <= longestText, "keep.prompt", "must be from 1 to %d", longestText)
	v.check(c.Keep.Response > 0 && c.Keep.Response <= longestText, "keep.response", "must be from 1 to %d", longestText)
	_, err := c.Redaction.Filter()
	v.check(err == nil, "redaction.rules", "is wrong: %v", err)

	c.Auth.validate(v)
	c.Insights.validate(v)
	c.Embedding.validate(v)
	c.Chat.validate(v, "chat")
	v.check((c.TLS.CertFile == "") == (c.TLS.KeyFile == ""), "tls.cert_file", "and tls.key_file go together")
	v.check(!c.TLS.Mutual || c.TLS.CertFile != "" && c.TLS.CAFile != "", "tls.mutual", "needs tls.cert_file and tls.ca_file")
	v.check((c.Gateway.CertFile == "") == (c.Gateway.KeyFile == ""), "gateway.cert_file", "and gateway.key_file go together")
	v.check(c.Gateway.RateLimit >= 0 && c.Gateway.RateBurst > 0, "gateway.rate_limit", "must not be negative, and gateway.rate_burst must be positive")
	v.check(c.Gateway.Proxies >= 0, "gateway.proxies", "must not be negative")
	v.check(c.Elasticsearch.APIKey == "" || c.Elasticsearch.Username == "", "elasticsearch.api_key", "and elasticsearch.username exclude each other")
	v.check(c.GitHub.Timeout > 0, "github.timeout", "must be positive")
	v.check(c.Timeouts.Request > 0 && c.Timeouts.Drain > 0, "timeouts.request", "and timeouts.drain must be positive")
	v.check(new(slog.Level).UnmarshalText([]byte(c.LogLevel)) == nil, "log_level", "must be debug, info, warn or error")
	return errors.Join(*v...)
}
