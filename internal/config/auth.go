package config

// Auth is how callers are recognised.
type Auth struct {
	Secret         Secret `yaml:"secret"`
	PreviousSecret Secret `yaml:"previous_secret"`
	IngestSecret   Secret `yaml:"ingest_secret"`
}

// Enabled reports whether callers need a token.
func (a Auth) Enabled() bool { return a.Secret != "" }

const shortestSecret = 32

func defaultAuth() Auth { return Auth{} }

func (a Auth) validate(v *faults) {
	v.check(a.Secret == "" || len(a.Secret) >= shortestSecret, "auth.secret", "must be at least %d characters; try `openssl rand -hex 32`", shortestSecret)
	v.check(a.IngestSecret == "" || len(a.IngestSecret) >= shortestSecret, "auth.ingest_secret", "must be at least %d characters", shortestSecret)
}
