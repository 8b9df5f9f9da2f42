using System;
using System.Runtime.InteropServices;

namespace Wayfolk;

/// <summary>How a call to the native library ended.</summary>
public enum Status : uint
{
    /// <summary>It did its work.</summary>
    Ok,
    /// <summary>A delegate that is needed is null.</summary>
    NullPointer,
    /// <summary>The agent has been despawned.</summary>
    StaleId,
    /// <summary>The map is of another kind, such as a grid where a navmesh is needed.</summary>
    WrongKind,
    /// <summary>A number is NaN or out of range.</summary>
    InvalidArgument,
    /// <summary>Only C's own callers get this.</summary>
    ShortBuffer,
    /// <summary>Another thread is using the world, or a leaf asked for what must wait until its step ends.</summary>
    InUse,
    /// <summary>The library refused: a file is damaged, a level has no ground, a point is off the map, and so on.</summary>
    Failed,
    /// <summary>A bug in Wayfolk. Dispose of the objects that the call was given.</summary>
    Panicked,
}

/// <summary>The library has refused a call. The message names the place and the cause.</summary>
public sealed class WayfolkException : Exception
{
    private WayfolkException(Status status, string? message) : base(message) => Status = status;

    /// <summary>The kind of fault.</summary>
    public Status Status { get; }

    internal static void Check(Status status, World? world)
    {
        world?.RethrowFromLeaf();
        if (status != Status.Ok) Throw(status);
    }

    private static void Throw(Status status) =>
        throw new WayfolkException(status, Marshal.PtrToStringUTF8(Raw.Native.wayfolk_last_error()));
}
