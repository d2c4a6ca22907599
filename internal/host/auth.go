package host

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"sync"

	"github.com/chronicle/chronicle/internal/auth"
)

// newGuard decides how this process recognises callers. It may use n.services, which are
// connected but not yet serving.
func (n *node) newGuard(context.Context) (auth.Guard, error) {
	settings := n.settings.Auth
	guard := auth.Guard{Verifier: auth.Local{}, IngestCredential: string(settings.IngestSecret)}
	if settings.Enabled() {
		guard.Verifier = n.newVerifier()
	}
	switch {
	case guard.IngestCredential != "":
	case n.runs(Ingest) && n.runs(Search):
		guard.IngestCredential = rand.Text()
	case settings.Secret != "":
		derived := hmac.New(sha256.New, []byte(settings.Secret))
		derived.Write([]byte("chronicle ingest credential"))
		guard.IngestCredential = hex.EncodeToString(derived.Sum(nil))
	}
	return guard, nil
}

// newVerifier checks tokens against the accounts, which the search service keeps.
func (n *node) newVerifier() auth.Verifier {
	if !n.runs(Search) {
		return auth.NewCache(auth.Remote{Search: n.services}, n.now)
	}
	// The search service is not open yet. It gets its settings when the server starts, or from a call that beats that.
	verifier := sync.OnceValue(func() auth.Verifier { return n.search.Govern(n.settings.Auth) })
	n.background = append(n.background, func(context.Context) { verifier() })
	return auth.VerifierFunc(func(ctx context.Context, token string) (auth.Caller, error) { return verifier().Verify(ctx, token) })
}
