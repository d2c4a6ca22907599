package copilotcli

import (
	"cmp"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
)

// A place is where the agent is working.
type place struct {
	cwd, root                string
	repository, host, branch string
	// lastBranch is the branch from before HEAD was detached.
	lastBranch string
}

// defaultHosts serves logs that give a host's type and not its name.
var defaultHosts = map[string]string{"github": "github.com", "ado": "dev.azure.com"}

// moved returns the place that a context object describes, or p if it describes none.
func (p place) moved(context func(key string) rawjson.Value) place {
	field := func(key string) string { return extract.Label(context(key)) }
	if context("pendingGitContext").IsTrue() {
		p.cwd = cmp.Or(field("cwd"), p.cwd)
		return p
	}
	next := place{
		cwd:        field("cwd"),
		root:       field("gitRoot"),
		repository: field("repository"),
		host:       cmp.Or(field("repositoryHost"), defaultHosts[field("hostType")]),
		branch:     field("branch"),
	}
	if next == (place{}) {
		return p
	}
	next.cwd = cmp.Or(next.cwd, p.cwd)
	if next.root != "" && next.root == p.root {
		next.lastBranch = cmp.Or(p.branch, p.lastBranch)
		if next.repository == "" {
			next.repository, next.host = p.repository, p.host
		}
	}
	return next.withRemote()
}

// withRemote looks on disk for a repository that the CLI did not name: it knows only a few hosts.
func (p place) withRemote() place {
	if p.repository == "" {
		checkout, _ := gitrepo.FindLogged(p.root)
		p.repository, p.host = checkout.Repository, checkout.Host
	}
	return p
}

// handedOff fills in the repository of a session that was taken over from the cloud.
func (p place) handedOff(repository rawjson.Value) place {
	owner, name := extract.Label(repository.Get("owner")), extract.Label(repository.Get("name"))
	if p.repository == "" && owner != "" && name != "" {
		p.repository = owner + "/" + name
		p.branch = cmp.Or(p.branch, extract.Label(repository.Get("branch")))
	}
	return p
}
