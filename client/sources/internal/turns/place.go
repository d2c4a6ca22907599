package turns

import (
	"cmp"
	"strings"

	"github.com/chronicle/chronicle/client/sources/gitrepo"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/gitremote"
)

// A place is where the agent is working.
type place struct {
	gitremote.Remote
	workspace *chroniclev1.Workspace
	// lastBranch is the last one that had a name.
	branch, lastBranch string
}

// Move sets the working directory, and looks on disk for its repository. A folder that is gone, or was
// on another machine, is taken to be in the same repository as the one before.
func (b *Builder) Move(cwd string) {
	p := &b.place
	if cwd == "" || cwd == p.workspace.GetCwd() {
		return
	}
	b.Session.Cwd = cmp.Or(b.Session.Cwd, cwd)
	next := &chroniclev1.Workspace{Cwd: cwd, Root: cmp.Or(p.workspace.GetRoot(), p.workspace.GetCwd())}
	if checkout, ok := gitrepo.FindLogged(cwd); ok {
		next.Root = strings.ToValidUTF8(checkout.Root, "\ufffd")
		p.Remote = checkout.Remote
	}
	p.workspace = next
}

// SetRemote names the repository as the log does, which beats what is on disk today.
func (b *Builder) SetRemote(remote gitremote.Remote) {
	b.place.Remote = cmp.Or(remote, b.place.Remote)
}

// SetBranch sets the branch. HEAD is none.
func (b *Builder) SetBranch(branch string) {
	if branch == "HEAD" {
		branch = ""
	}
	b.place.branch, b.place.lastBranch = branch, cmp.Or(branch, b.place.lastBranch)
}
