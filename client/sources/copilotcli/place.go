package copilotcli

import (
	"cmp"

	"github.com/chronicle/chronicle/client/git/gitrepo"
	"github.com/chronicle/chronicle/client/sources/internal/turns"
	"github.com/chronicle/chronicle/internal/logparse/extract"
	"github.com/chronicle/chronicle/internal/logparse/rawjson"
	"github.com/chronicle/chronicle/internal/session/gitremote"
)

// defaultHosts serves logs that give a host's type and not its name.
var defaultHosts = map[string]string{"github": "github.com", "ado": "dev.azure.com"}

// moved returns the place that a context object describes, or p if it describes none.
func moved(p turns.Place, context func(key string) rawjson.Value) turns.Place {
	field := func(key string) string { return extract.Label(context(key)) }
	if context("pendingGitContext").IsTrue() {
		p.Cwd = cmp.Or(field("cwd"), p.Cwd)
		return p
	}
	next := turns.Place{
		Cwd:    field("cwd"),
		Root:   field("gitRoot"),
		Branch: field("branch"),
		Remote: gitremote.Remote{Repository: field("repository"), Host: cmp.Or(field("repositoryHost"), defaultHosts[field("hostType")])},
	}
	if next == (turns.Place{}) {
		return p
	}
	next.Cwd = cmp.Or(next.Cwd, p.Cwd)
	if next.Root != "" && next.Root == p.Root && next.Repository == "" {
		next.Remote = p.Remote
	}
	return withRemote(next)
}

// withRemote looks on disk for a repository that the CLI did not name: it knows only a few hosts.
func withRemote(p turns.Place) turns.Place {
	if p.Repository == "" {
		checkout, _ := gitrepo.FindLogged(p.Root)
		p.Remote = checkout.Remote
	}
	return p
}

// handedOff fills in the repository of a session that was taken over from the cloud.
func handedOff(p turns.Place, repository rawjson.Value) turns.Place {
	owner, name := extract.Label(repository.Get("owner")), extract.Label(repository.Get("name"))
	if p.Repository == "" && owner != "" && name != "" {
		p.Repository = owner + "/" + name
		p.Branch = cmp.Or(p.Branch, extract.Label(repository.Get("branch")))
	}
	return p
}
