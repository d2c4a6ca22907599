// Package github asks GitHub what the logs cannot know, with the person's own token.
package github

import (
	"context"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/chronicle/chronicle/internal/platform/config"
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

func newClient(settings config.GitHub, token string, options ...github.ClientOptionsFunc) (*github.Client, error) {
	options = append(options, github.WithAuthToken(token))
	if Host(settings) != publicHost {
		options = append(options, github.WithEnterpriseURLs(settings.URL, settings.URL))
	}
	return github.NewClient(options...)
}
