package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"

	"github.com/chronicle/chronicle/client/sources"
	"github.com/chronicle/chronicle/internal/platform/config"
)

// Feeds returns the sources on GitHub that the settings turn on.
func Feeds(settings config.GitHub, getenv func(string) string, now func() time.Time) (feeds []sources.Reader) {
	f := feed{settings: settings, getenv: getenv, now: now}
	if settings.CodingAgent {
		feeds = append(feeds, tasks{f})
	}
	if settings.CodeReview {
		feeds = append(feeds, reviews{f})
	}
	return feeds
}

// A feed is a source that asks GitHub.
type feed struct {
	settings config.GitHub
	getenv   func(string) string
	now      func() time.Time
}

func (feed) Version() int { return 1 }

// connect returns a client that waits out short rate limits, and the token that it uses.
func (f feed) connect(ctx context.Context) (*github.Client, string, error) {
	token := findToken(ctx, Host(f.settings), f.getenv)
	if token == "" {
		return nil, "", fmt.Errorf("no token for %s; run `gh auth login`, or set GH_TOKEN", Host(f.settings))
	}
	client, err := newClient(f.settings, token, github.WithHTTPClient(patientClient()), github.WithDisableRateLimitCheck())
	return client, token, err
}

// denied reports whether GitHub has nothing at an address for this token, as opposed to failing for now.
func denied(err error) bool {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	return ok && slices.Contains([]int{http.StatusForbidden, http.StatusNotFound, http.StatusGone}, refusal.Response.StatusCode)
}

// explain words a failure for a person.
func explain(err error) error {
	if limited, ok := errors.AsType[*rateLimitError](err); ok {
		return limited
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok {
		return fmt.Errorf("GitHub answered %d to %s: %s", refusal.Response.StatusCode, refusal.Response.Request.URL.Path, refusal.Message)
	}
	return err
}

// A tally lets a feed go on past the items that the token may not read, and fail with the first in the end.
type tally struct {
	first error
	count int
}

// note returns the error if it must stop the feed.
func (t *tally) note(err error) error {
	if !denied(err) {
		return explain(err)
	}
	t.first, t.count = cmp.Or(t.first, err), t.count+1
	return nil
}

func (t *tally) err() error {
	if t.count == 0 {
		return nil
	}
	return fmt.Errorf("%d could not be read, and the rest were imported: %w", t.count, explain(t.first))
}
