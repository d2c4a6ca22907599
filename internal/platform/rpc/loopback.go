package rpc

import (
	"net/netip"
	"strings"
)

// IsLoopback reports whether a host, without a port, can only mean this machine.
func IsLoopback(host string) bool {
	address, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return strings.EqualFold(host, "localhost") || err == nil && address.Unmap().IsLoopback()
}
