// Package unused is no part of the program.
package unused

func init() { go func() {}() }
