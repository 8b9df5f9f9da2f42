using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Wayfolk;

/// <summary>The unmanaged memory and the callbacks of one call's arguments. Calls from a callback nest.</summary>
internal readonly unsafe struct Scope : IDisposable
{
    [ThreadStatic]
    private static List<(IntPtr Memory, GCHandle Callback)>? s_held;

    private readonly List<(IntPtr Memory, GCHandle Callback)> _held;
    private readonly int _first;

    private Scope(List<(IntPtr, GCHandle)> held) => (_held, _first) = (held, held.Count);

    public static Scope Open() => new(s_held ??= new());

    public static Raw.Slice Allocate<T>(int count) where T : unmanaged
    {
        if (count == 0) return default;
        var memory = Marshal.AllocHGlobal(checked((nint)count * sizeof(T)));
        s_held!.Add((memory, default));
        return new() { Data = (void*)memory, Count = (UIntPtr)count };
    }

    public static Raw.Slice Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
    {
        var slice = Allocate<T>(items.Length);
        items.CopyTo(new(slice.Data, items.Length));
        return slice;
    }

    public static IntPtr Text(string? text)
    {
        if (text is null) return IntPtr.Zero;
        // The library would take the text as ending there.
        if (text.Contains('\0')) throw new ArgumentException("text may not hold the character U+0000", nameof(text));
        var slice = Allocate<byte>(Encoding.UTF8.GetByteCount(text) + 1);
        var bytes = new Span<byte>(slice.Data, slice.Length);
        bytes[Encoding.UTF8.GetBytes(text, bytes)] = 0;
        return (IntPtr)slice.Data;
    }

    public static IntPtr Hold(HeldCallback callback)
    {
        var handle = GCHandle.Alloc(callback);
        s_held!.Add((IntPtr.Zero, handle));
        return GCHandle.ToIntPtr(handle);
    }

    /// <summary>Throws what a callback of this call has thrown, if any has.</summary>
    public void Rethrow()
    {
        for (var at = _first; at < _held.Count; at++)
        {
            if (_held[at].Callback.IsAllocated) ((HeldCallback)_held[at].Callback.Target).Thrown?.Throw();
        }
    }

    public void Dispose()
    {
        for (var last = _held.Count - 1; last >= _first; last--)
        {
            var (memory, callback) = _held[last];
            _held.RemoveAt(last);
            if (callback.IsAllocated) callback.Free();
            else Marshal.FreeHGlobal(memory);
        }
    }
}
