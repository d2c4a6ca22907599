package github

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/google/go-github/v93/github"

	"github.com/chronicle/chronicle/client/sources/logfile"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// agentLogs fetches the coding agent's logs. The REST API has none, so they come from the Copilot API, as
// gh gets them. That is not documented and may refuse a token, in which case tasks go without their logs.
type agentLogs struct {
	github *github.Client
	token  string

	copilot *github.Client
	refused error
}

// fetch returns a session's log and what it cost, if those can be had.
func (l *agentLogs) fetch(ctx context.Context, id string) (log []byte, premiumRequests *float64, err error) {
	if l.refused != nil {
		return nil, nil, nil //nolint:nilerr // a task is worth having without its log, and the refusal is reported once
	}
	if l.copilot == nil {
		if err := l.connect(ctx); err != nil {
			return nil, nil, l.unlessRefusal(err)
		}
	}
	var session struct {
		PremiumRequests json.RawMessage `json:"premium_requests"`
	}
	path := "agents/sessions/" + url.PathEscape(id)
	described, err := l.get(ctx, path)
	if err == nil && json.Unmarshal(described, &session) == nil {
		premiumRequests = extract.Requests(rawjson.Value(session.PremiumRequests))
	}
	if err == nil {
		log, err = l.get(ctx, path+"/logs")
	}
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok && refusal.Response.StatusCode == http.StatusNotFound {
		err = nil // it has expired, or has yet to start
	}
	return log, premiumRequests, l.unlessRefusal(err)
}

var errNoEndpoint = errors.New("GitHub names no Copilot API that is safe to send the token to")

func (l *agentLogs) unlessRefusal(err error) error {
	if refusal, ok := errors.AsType[*github.ErrorResponse](err); ok && refusal.Response.StatusCode < http.StatusInternalServerError || errors.Is(err, errNoEndpoint) {
		l.refused, err = err, nil
	}
	return err
}

func (l *agentLogs) refusal() error {
	if l.refused == nil {
		return nil
	}
	return fmt.Errorf("tasks were imported without their logs (%w); sign in with `gh auth login`, then run `chronicle reindex --force`", explain(l.refused))
}

func (l *agentLogs) connect(ctx context.Context) error {
	var reply struct {
		Data struct {
			Viewer struct{ CopilotEndpoints struct{ API string } }
		}
	}
	graphQL := strings.TrimSuffix(l.github.BaseURL(), "v3/") + "graphql"
	request, err := l.github.NewRequest(ctx, http.MethodPost, graphQL, map[string]string{"query": "{ viewer { copilotEndpoints { api } } }"})
	if err != nil {
		return err
	}
	if _, err := l.github.Do(request, &reply); err != nil {
		return err
	}
	address, err := url.Parse(reply.Data.Viewer.CopilotEndpoints.API)
	if err != nil || address.Scheme != "https" && (address.Scheme != request.URL.Scheme || address.Host != request.URL.Host) {
		return errNoEndpoint
	}
	base := strings.TrimSuffix(address.String(), "/") + "/"
	l.copilot, err = github.NewClient(github.WithHTTPClient(patientClient()), github.WithAuthToken(l.token), github.WithURLs(&base, &base), github.WithDisableRateLimitCheck())
	return err
}

// get returns at most as much of a body as a line of a log may have.
func (l *agentLogs) get(ctx context.Context, path string) ([]byte, error) {
	request, err := l.copilot.NewRequest(ctx, http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Del("Accept")
	request.Header.Set("Copilot-Integration-Id", "copilot-4-cli")
	request.Header.Set("X-GitHub-Api-Version", "2026-01-09")
	response, err := l.copilot.BareDo(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(io.LimitReader(response.Body, logfile.MaxLine))
}
