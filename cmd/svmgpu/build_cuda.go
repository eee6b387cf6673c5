//go:build cuda

package main

const cudaBuild = true
