// Package config declares every setting, once. A setting's key in the file and its environment
// variable both follow from its place in Config; docs/configuration.md lists them.
package config

import (
	"time"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/redact"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// Config is all the settings, of the laptop and of the services.
type Config struct {
	// Home is the folder for data and settings. Only the environment can move it.
	Home string `yaml:"-"`

	Server         string   `yaml:"server"`
	Token          Secret   `yaml:"token"`
	Exclude        []string `yaml:"exclude"`
	ExcludeFolders []string `yaml:"exclude_folders"`
	ExcludeAgents  []string `yaml:"exclude_agents"`
	GitHub         GitHub   `yaml:"github" envPrefix:"GITHUB_"`

	Keep      Keep      `yaml:"keep" envPrefix:"KEEP_"`
	Redaction Redaction `yaml:"redaction" env:"-"`

	Listen        Listen        `yaml:"listen" envPrefix:"LISTEN_"`
	Peers         Peers         `yaml:"peers" envPrefix:"PEERS_"`
	TLS           TLS           `yaml:"tls" envPrefix:"TLS_"`
	Auth          Auth          `yaml:"auth" envPrefix:"AUTH_"`
	Policy        Policy        `yaml:"policy" envPrefix:"POLICY_"`
	Elasticsearch Elasticsearch `yaml:"elasticsearch" envPrefix:"ELASTICSEARCH_"`
	Redis         Redis         `yaml:"redis" envPrefix:"REDIS_"`
	Gateway       Gateway       `yaml:"gateway" envPrefix:"GATEWAY_"`
	Insights      Insights      `yaml:"insights" envPrefix:"INSIGHTS_"`
	Embedding     Embedding     `yaml:"embedding" envPrefix:"EMBEDDING_"`
	Chat          Endpoint      `yaml:"chat" envPrefix:"CHAT_"`
	Timeouts      Timeouts      `yaml:"timeouts" envPrefix:"TIMEOUTS_"`
	LogLevel      string        `yaml:"log_level"`
}

// A Secret is a setting that is not safe to log. It prints as a mask.
type Secret string

func (Secret) String() string { return redact.Mask }

// MarshalText masks the secret in JSON and YAML too.
func (Secret) MarshalText() ([]byte, error) { return []byte(redact.Mask), nil }

// GitHub is how the laptop looks pull requests up, and what it imports from there.
type GitHub struct {
	Lookup  bool          `yaml:"lookup"`
	URL     string        `yaml:"url"`
	Timeout time.Duration `yaml:"timeout"`

	CodingAgent bool `yaml:"coding_agent"`
	CodeReview  bool `yaml:"code_review"`
	ReviewDays  int  `yaml:"review_days"`
}

// Keep is how much of the conversation is stored.
type Keep struct {
	// Prompt and Response are the numbers of characters in a turn's previews.
	Prompt   int `yaml:"prompt"`
	Response int `yaml:"response"`
	// Messages is false to keep nothing but those previews.
	Messages bool `yaml:"messages"`
}

// OfMessages returns how many characters are kept of each thing that the person and the agent say. Whoever
// has asked for shorter previews than usual wants no longer messages either.
func (k Keep) OfMessages() (person, agent int) {
	whole := func(preview, usual int) int {
		if preview < usual || !k.Messages {
			return preview
		}
		return max(preview, limits.Message)
	}
	return whole(k.Prompt, limits.Prompt), whole(k.Response, limits.Response)
}

// Redaction adds to the built-in secret filter.
type Redaction struct {
	Rules []redact.Rule `yaml:"rules"`
}

// Filter returns the secret filter with these rules. The linter allows no other way to make one, so
// that no text is stored or sent with only the built-in rules applied.
func (r Redaction) Filter() (*redact.Filter, error) { return redact.New(r.Rules) }

// Listen is the addresses that a service listens on. An empty one is not opened.
type Listen struct {
	HTTP    string `yaml:"http"`
	GRPC    string `yaml:"grpc"`
	Metrics string `yaml:"metrics"`
}

// Peers is where the other services are, when they run apart: addresses, or one DNS name for all replicas.
type Peers struct {
	Ingest   []string `yaml:"ingest"`
	Search   []string `yaml:"search"`
	Insights []string `yaml:"insights"`
}

// TLS protects gRPC between services and from internal tools.
type TLS struct {
	CertFile string `yaml:"cert_file"`
	KeyFile  string `yaml:"key_file"`
	CAFile   string `yaml:"ca_file"`
	Mutual   bool   `yaml:"mutual"`
}

// Policy is what the organisation keeps off the server.
type Policy struct {
	Exclude        []string `yaml:"exclude"`
	ExcludeFolders []string `yaml:"exclude_folders"`
	ExcludeAgents  []string `yaml:"exclude_agents"`
}

// Exclusions returns the organisation's exclusions.
func (p Policy) Exclusions() *chroniclev1.Exclusions {
	return &chroniclev1.Exclusions{Repositories: p.Exclude, Folders: p.ExcludeFolders, Agents: p.ExcludeAgents}
}

// Elasticsearch is the server's store. With no URL, the store is SQLite.
type Elasticsearch struct {
	URL         []string `yaml:"url"`
	APIKey      Secret   `yaml:"api_key"`
	Username    string   `yaml:"username"`
	Password    Secret   `yaml:"password"`
	CAFile      string   `yaml:"ca_file"`
	IndexPrefix string   `yaml:"index_prefix"`
	Shards      int      `yaml:"shards"`
	Replicas    int      `yaml:"replicas"`
}

// Redis holds cached reports and rate limits. With no URL, each process keeps its own in memory.
type Redis struct {
	URL              []string `yaml:"url"`
	Password         Secret   `yaml:"password"`
	MasterName       string   `yaml:"master_name"`
	SentinelPassword Secret   `yaml:"sentinel_password"`
	Cluster          bool     `yaml:"cluster"`
	CAFile           string   `yaml:"ca_file"`
}

// Gateway is the HTTP edge.
type Gateway struct {
	CertFile    string   `yaml:"cert_file"`
	KeyFile     string   `yaml:"key_file"`
	RateLimit   int      `yaml:"rate_limit"`
	RateBurst   int      `yaml:"rate_burst"`
	Proxies     int      `yaml:"proxies"`
	CorsOrigins []string `yaml:"cors_origins"`
}

// Timeouts bounds how long things may take.
type Timeouts struct {
	Request time.Duration `yaml:"request"`
	Drain   time.Duration `yaml:"drain"`
}

// Default returns the settings of a laptop on which nothing was set up.
func Default() Config {
	return Config{
		GitHub:        GitHub{Lookup: true, Timeout: 3 * time.Second, ReviewDays: 90},
		Keep:          Keep{Prompt: limits.Prompt, Response: limits.Response, Messages: true},
		Auth:          defaultAuth(),
		Elasticsearch: Elasticsearch{IndexPrefix: "chronicle"},
		Gateway:       Gateway{RateLimit: 50, RateBurst: 200, Proxies: 1},
		Insights:      Insights{Billing: BillingAuto, MinTeamSize: 5, ReportMB: 128},
		Embedding:     defaultEmbedding(),
		Chat:          defaultEndpoint(),
		Timeouts:      Timeouts{Request: time.Minute, Drain: 20 * time.Second},
		LogLevel:      "info",
	}
}
