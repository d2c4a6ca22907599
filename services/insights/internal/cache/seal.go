package cache

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/hex"

	"google.golang.org/grpc/metadata"

	"github.com/chronicle/chronicle/internal/auth"
)

// A seal encrypts one report for one caller.
//
// Reports quote sessions, and a deletion cannot reach Redis's snapshots or a Redis that is away. So
// Redis never gets text. The cipher's key comes from the caller's token, which no server stores, and
// from the report's Key, which has the fingerprint of the sessions and cannot be made again once one
// of them is deleted.
type seal struct {
	cipher.AEAD
	// name is the entry's key in Redis. It reveals nothing of the Key or the cipher's key.
	name string
}

// sealFor returns the seal of a report for the call being served. A call with no token has none.
func sealFor(ctx context.Context, key Key) (seal, bool) {
	headers := metadata.ValueFromIncomingContext(ctx, "authorization")
	if len(headers) == 0 || auth.Bearer(headers[0]) == "" {
		return seal{}, false
	}
	const size = 32
	derived, err := hkdf.Key(sha256.New, []byte(auth.Bearer(headers[0])), []byte(key), "chronicle report cache", 2*size)
	if err != nil {
		return seal{}, false
	}
	block, err := aes.NewCipher(derived[:size])
	if err != nil {
		return seal{}, false
	}
	aead, err := cipher.NewGCMWithRandomNonce(block)
	return seal{aead, "chronicle:report:" + hex.EncodeToString(derived[size:])}, err == nil
}
