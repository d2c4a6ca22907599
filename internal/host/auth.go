package host

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"

	"github.com/chronicle/chronicle/internal/auth"
)

// ingestCredential returns the secret by which search knows ingest. It is empty if they run apart
// and the settings give nothing to make it from.
func (n *node) ingestCredential() string {
	switch settings := n.settings.Auth; {
	case settings.IngestSecret != "":
		return string(settings.IngestSecret)
	case n.runs(Ingest) && n.runs(Search):
		return rand.Text()
	case settings.Secret != "":
		derived := hmac.New(sha256.New, []byte(settings.Secret))
		derived.Write([]byte("chronicle ingest credential"))
		return hex.EncodeToString(derived.Sum(nil))
	}
	return ""
}

// accountVerifier checks tokens against the accounts, which the search service keeps. If that runs
// here, it is open already.
func (n *node) accountVerifier() auth.Verifier {
	if n.runs(Search) {
		return n.search.Verifier()
	}
	return auth.NewCache(auth.Remote{Search: n.services}, n.now)
}
