package extract

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// SessionID returns name if the API accepts it as a session's id, and else an id derived from it.
func SessionID(name string) string {
	const longest = 128
	if name != "" && len(name) <= longest && name[0] != '.' && name[0] != '-' && !strings.ContainsFunc(name, notInID) {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}

func notInID(r rune) bool {
	return (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') && r != '.' && r != '_' && r != '-'
}
