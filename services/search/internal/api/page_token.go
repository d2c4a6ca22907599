package api

import (
	"encoding/base64"
	"encoding/json"
	"errors"
)

// A page token is a cursor as JSON. It grants nothing, so it need not be signed.

// ErrPageToken is the refusal of a token that cannot be read.
var ErrPageToken = errors.New("page_token is not one that this RPC gave out")

// EncodeToken returns the token for a cursor.
func EncodeToken(cursor any) string {
	encoded, _ := json.Marshal(cursor) // cursors are plain numbers and strings
	return base64.RawURLEncoding.EncodeToString(encoded)
}

// NextToken returns the token for a cursor, or none if there is none.
func NextToken[T any](cursor *T) string {
	if cursor == nil {
		return ""
	}
	return EncodeToken(cursor)
}

// DecodeToken returns nil for the first page.
func DecodeToken[T any](token string) (*T, error) {
	if token == "" {
		return nil, nil
	}
	cursor := new(T)
	if encoded, err := base64.RawURLEncoding.DecodeString(token); err != nil || json.Unmarshal(encoded, cursor) != nil {
		return nil, Invalid(ErrPageToken)
	}
	return cursor, nil
}

// DecodeOffset reads a token that counts items to skip.
func DecodeOffset(token string) (int, error) {
	offset, err := DecodeToken[uint32](token)
	if offset == nil {
		return 0, err
	}
	return int(*offset), nil
}
