package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/google/go-github/v93/github"
	"golang.org/x/sync/errgroup"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/platform/config"
	"github.com/chronicle/chronicle/internal/platform/statefile"
	"github.com/chronicle/chronicle/internal/session/refs"
)

const (
	// trusted is how long an answer is used before GitHub is asked again, and remembered how long it is kept at all.
	trusted    = 5 * time.Minute
	remembered = 90 * 24 * time.Hour
	// mostQuestions bounds one look-up. The rest wait for the next.
	mostQuestions = 50
	atOnce        = 8
)

// A Lookup finds the present state of pull requests.
type Lookup struct {
	Settings config.GitHub
	// Home is the folder for its cache.
	Home   string
	Getenv func(string) string
	Now    func() time.Time
}

// A question asks for a pull request by its number or by its head branch.
type question struct {
	repository, number, branch string
	// fork is the owner of the branch's repository, if that is not the one asked.
	fork string
}

func (q question) key() string {
	return strings.ToLower(q.repository) + " " + q.number + " " + strings.TrimPrefix(q.fork+":"+q.branch, ":")
}

// An answer has no Ref if there is no such pull request.
type answer struct {
	Time time.Time        `json:"time"`
	Ref  *chroniclev1.Ref `json:"ref,omitempty"`
}

// PullRequests returns, by session id, the pull requests that the sessions name or whose branch they
// worked on. With an error it still returns what it knows.
func (l Lookup) PullRequests(ctx context.Context, sessions []*chroniclev1.Session) (map[string][]*chroniclev1.Ref, error) {
	host, path := Host(l.Settings), filepath.Join(l.Home, "pull-requests.json")
	answers := map[string]answer{}
	if statefile.Load(path, &answers) != nil || answers == nil {
		answers = map[string]answer{}
	}
	var stale []question
	for _, session := range sessions {
		for _, q := range questions(session, host) {
			a := answers[q.key()]
			final := q.number != "" && a.Ref.GetState() == chroniclev1.PullRequestState_PULL_REQUEST_STATE_MERGED
			if !final && l.Now().Sub(a.Time) > trusted && !slices.Contains(stale, q) && len(stale) < mostQuestions {
				stale = append(stale, q)
			}
		}
	}
	fresh, err := l.ask(ctx, stale)
	if len(fresh) > 0 {
		maps.Copy(answers, fresh)
		maps.DeleteFunc(answers, func(_ string, a answer) bool { return l.Now().Sub(a.Time) > remembered })
		err = errors.Join(err, statefile.Save(path, answers))
	}

	found := map[string][]*chroniclev1.Ref{}
	for _, session := range sessions {
		var known refs.Set
		for _, q := range questions(session, host) {
			ref := answers[q.key()].Ref
			// A branch's name may be used again after its pull request is closed.
			earlier := q.branch != "" && ref.GetCloseTime() != nil && ref.GetCloseTime().AsTime().Before(session.GetStartTime().AsTime())
			if ref != nil && !earlier {
				known.Add(ref)
			}
		}
		found[session.GetId()] = known.List()
	}
	return found, err
}

func questions(session *chroniclev1.Session, host string) (all []question) {
	onHost := func(repository, at string) bool {
		return strings.Count(repository, "/") == 1 && strings.EqualFold(at, host)
	}
	branches := []string{session.GetBranch()}
	for _, ref := range session.GetRefs() {
		// Work that began on the trunk may have been committed to a branch.
		if ref.GetKind() == refs.Commit && ref.GetMade() && ref.GetCloseTime() == nil && ref.GetRepository() == session.GetRepository() && !slices.Contains(branches, ref.GetBranch()) {
			branches = append(branches, ref.GetBranch())
		}
	}
	clone, _ := gitrepo.FindLogged(session.GetCwd())
	for _, branch := range branches {
		if !onHost(session.GetRepository(), session.GetRepositoryHost()) || branch == "" || branch == "HEAD" || refs.IsTrunk(branch) {
			continue
		}
		all = append(all, question{repository: session.GetRepository(), branch: branch})
		// A pull request from a fork is in the repository that it was forked from.
		if fork, _, _ := strings.Cut(clone.Repository, "/"); onHost(clone.Upstream.Repository, clone.Upstream.Host) && clone.Upstream != clone.Remote {
			all = append(all, question{repository: clone.Upstream.Repository, branch: branch, fork: fork})
		}
	}
	for _, ref := range session.GetRefs() {
		if ref.GetKind() == refs.PullRequest && onHost(ref.GetRepository(), ref.GetHost()) {
			all = append(all, question{repository: ref.GetRepository(), number: ref.GetValue()})
		}
	}
	return all
}

func (l Lookup) ask(ctx context.Context, questions []question) (map[string]answer, error) {
	if len(questions) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, l.Settings.Timeout)
	defer cancel()
	client, err := Connect(ctx, l.Settings, l.Getenv)
	if client == nil {
		return nil, err
	}
	var mu sync.Mutex
	answers := map[string]answer{}
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, q := range questions {
		group.Go(func() error {
			ref, err := l.fetch(ctx, client, q)
			if refusal, ok := errors.AsType[*github.ErrorResponse](err); err != nil && (!ok || refusal.Response.StatusCode != http.StatusNotFound) {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			answers[q.key()] = answer{Time: l.Now(), Ref: ref}
			return nil
		})
	}
	if err = group.Wait(); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("GitHub did not answer within %s", l.Settings.Timeout)
	}
	return answers, err
}

func (l Lookup) fetch(ctx context.Context, client *github.Client, q question) (*chroniclev1.Ref, error) {
	owner, name, _ := strings.Cut(q.repository, "/")
	var pull *github.PullRequest
	if number, err := strconv.Atoi(q.number); err == nil {
		if pull, _, err = client.PullRequests.Get(ctx, owner, name, number); err != nil {
			return nil, err
		}
	} else {
		newest := &github.PullRequestListOptions{Head: cmp.Or(q.fork, owner) + ":" + q.branch, State: "all", ListOptions: github.ListOptions{PerPage: 1}}
		pulls, _, err := client.PullRequests.List(ctx, owner, name, newest)
		if err != nil || len(pulls) == 0 {
			return nil, err
		}
		pull = pulls[0]
	}
	ref := refOf(pull, q.repository, Host(l.Settings), l.Now())
	if pull.GetState() == "open" {
		// A token may read pull requests and not checks, and the state is worth having without them.
		checks, _, _ := client.Checks.ListCheckRunsForRef(ctx, owner, name, pull.GetHead().GetSHA(), &github.ListCheckRunsOptions{ListOptions: github.ListOptions{PerPage: 100}})
		ref.ChecksFailing = checks != nil && slices.ContainsFunc(checks.CheckRuns, func(run *github.CheckRun) bool {
			return run.GetConclusion() == "failure" || run.GetConclusion() == "timed_out"
		})
	}
	return ref, nil
}
