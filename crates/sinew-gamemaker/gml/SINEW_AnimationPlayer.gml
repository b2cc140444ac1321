/// @func SINEW_AnimationPlayer(_model[, _paused])
/// @extends SINEW_Character
/// @desc Takes the place of a `BBMOD_AnimationPlayer`, with the same variables, methods and events.
function SINEW_AnimationPlayer(_model, _paused = false): SINEW_Character(_model, _paused) constructor
{
	/// @var {Struct.BBMOD_Animation} What plays, or `undefined`.
	Animation = undefined;

	/// @var {Bool}
	AnimationLoops = false;

	/// @var {Real} The animation's, in seconds. Set it to jump.
	Time = 0;

	/// @var {Bool} If not, one animation cuts to the next.
	EnableTransitions = true;

	/// @var {Bool} Whether it blends between an animation's frames.
	Interpolate = false;

	/// @var {Bool} Whether both animations move in a transition, so that the new one starts at once.
	CrossFade = false;

	// What was last played, and what the library plays. They differ until both it and the model are loaded.
	__lastPlayed = undefined;
	__started = undefined;
	__isWaiting = false;
	__knownTime = 0;
	__knownInterpolate = undefined;

	/// @func play(_animation[, _loop])
	/// @desc Plays an animation from its start.
	static play = function (_animation, _loop = false)
	{
		Animation = _animation;
		AnimationLoops = _loop;
		Time = 0;
		__knownTime = 0;
		__isWaiting = true;
		if (__lastPlayed != _animation)
		{
			__lastPlayed = _animation;
			trigger_event(BBMOD_EV_ANIMATION_CHANGE, _animation);
		}
		return self;
	};

	/// @func change(_animation[, _loop])
	/// @desc The same, unless it plays already.
	static change = function (_animation, _loop = false)
	{
		return (Animation == _animation) ? self : play(_animation, _loop);
	};

	static __send_changes = function ()
	{
		if (Interpolate != __knownInterpolate)
		{
			__knownInterpolate = Interpolate;
			sinew_native_player_set_interpolation(__handle.Number, Interpolate);
		}
		if (__isWaiting && __lastPlayed.IsLoaded)
		{
			__isWaiting = false;
			var _clip = __sinew_clip(__rig, __lastPlayed);
			__sinew_check(sinew_native_player_play(__handle.Number, _clip, AnimationLoops, __transition(), CrossFade));
			__started = __lastPlayed;
		}
		if (Time != __knownTime && !__isWaiting && Animation != undefined)
		{
			__sinew_check(sinew_native_player_seek(__handle.Number, Time));
		}
	};

	/// In seconds, for whole frames of the animation that it leaves.
	static __transition = function ()
	{
		if (!EnableTransitions || __started == undefined)
		{
			return 0;
		}
		var _rate = __started.TicsPerSecond;
		return round((__started.TransitionOut + __lastPlayed.TransitionIn) * _rate) / _rate;
	};

	static __set_time = function (_time)
	{
		if (!__isWaiting)
		{
			Time = _time;
			__knownTime = _time;
		}
	};

	static __event_data = function (_name, _subject)
	{
		return __started;
	};

	static __fire = function (_name, _data)
	{
		// Once another is played, the rest of this one's events are too late.
		if (__isWaiting)
		{
			return;
		}
		if (_name == BBMOD_EV_ANIMATION_END)
		{
			Animation = undefined;
		}
		trigger_event(_name, _data);
	};
}
