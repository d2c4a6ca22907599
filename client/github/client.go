// Package github asks GitHub what the logs cannot know, with the person's own token.
package github

import (
	"cmp"
	"context"
	"net/url"
	"os/exec"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/chronicle/chronicle/internal/config"
)

const publicHost = "github.com"

// Host returns the host of the one GitHub that is asked, as remotes name it.
func Host(settings config.GitHub) string {
	address, err := url.Parse(settings.URL)
	if err != nil || address.Host == "" {
		return publicHost
	}
	return strings.TrimPrefix(strings.ToLower(address.Host), "api.")
}

// Connect returns a client of the configured GitHub, or nil if there is no token for it.
func Connect(ctx context.Context, settings config.GitHub, getenv func(string) string) (*github.Client, error) {
	token := findToken(ctx, Host(settings), getenv)
	if token == "" {
		return nil, nil
	}
	return newClient(settings, token)
}

// findToken looks where gh does, and then asks gh.
func findToken(ctx context.Context, host string, getenv func(string) string) string {
	token := cmp.Or(getenv("GH_TOKEN"), getenv("GITHUB_TOKEN"))
	if host != publicHost {
		token = cmp.Or(getenv("GH_ENTERPRISE_TOKEN"), getenv("GITHUB_ENTERPRISE_TOKEN"), token)
	}
	if token == "" {
		printed, _ := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host).Output() // gh may be absent or signed out
		token = string(printed)
	}
	return strings.TrimSpace(token)
}

func newClient(settings config.GitHub, token string, options ...github.ClientOptionsFunc) (*github.Client, error) {
	options = append(options, github.WithAuthToken(token))
	if Host(settings) != publicHost {
		options = append(options, github.WithEnterpriseURLs(settings.URL, settings.URL))
	}
	return github.NewClient(options...)
}
