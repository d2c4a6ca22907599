package laptop

import (
	"context"
	"slices"

	"github.com/chronicle/chronicle/client/github"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

// LookUpPullRequests asks GitHub about the pull requests of some sessions, and stores what it says
// as one more copy of each. That is how the state reaches the server, which holds no GitHub token.
// Without a token it does nothing, and a failure is only a warning.
func (l *Laptop) LookUpPullRequests(ctx context.Context, which *chroniclev1.ListSessionsRequest) {
	if !l.Settings.GitHub.Lookup {
		return
	}
	listed, err := chroniclev1.NewSearchServiceClient(l.Local()).ListSessions(ctx, which)
	if err != nil {
		return // the report that follows has the same filter, and says what is wrong with it
	}
	lookup := github.Lookup{Settings: l.Settings.GitHub, Home: l.Settings.Home, Getenv: l.Machine.Getenv, Now: l.Now}
	states, err := lookup.PullRequests(ctx, listed.GetSessions())
	if err != nil {
		l.Warn("going by the logs for some pull requests: %s", err)
	}
	var uploads []*chroniclev1.Upload
	for _, session := range listed.GetSessions() {
		if refs := states[session.GetId()]; len(refs) > 0 {
			uploads = append(uploads, &chroniclev1.Upload{Copy: &chroniclev1.Copy{
				Source: "github", Machine: l.indexer.MachineID, Fidelity: chroniclev1.Fidelity_FIDELITY_ANNOTATION,
				Session: &chroniclev1.Session{Id: session.GetId(), Agent: session.GetAgent(), Refs: refs},
			}})
		}
	}
	for batch := range slices.Chunk(uploads, limits.BatchUploads) {
		if _, err := l.indexer.Ingest.UploadSessions(ctx, &chroniclev1.UploadSessionsRequest{Uploads: batch}); err != nil {
			l.Warn("cannot store the state of pull requests: %s", Explain(err))
		}
	}
}
