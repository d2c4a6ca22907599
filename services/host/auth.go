package host

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/chronicle/chronicle/internal/auth"
)

// newGuard decides how this process recognises callers. It may use n.services, which are
// connected but not yet serving.
func (n *node) newGuard(context.Context) (auth.Guard, error) {
	settings := n.settings.Auth
	guard := auth.Guard{Verifier: auth.Local{}, IngestCredential: string(settings.IngestSecret)}
	if settings.Enabled() {
		guard.Verifier = auth.Signer{Secret: string(settings.Secret), Previous: string(settings.PreviousSecret), Now: n.now}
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
